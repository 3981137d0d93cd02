Parameters:
  Env: {Type: String, Default: dev, AllowedValues: [dev, prod]}
Conditions:
  Prod: !Equals [!Ref Env, prod]
Resources:
  ServiceLinkedRolesMore:
    Type: Custom::ServiceLinkedRoles
    Properties:
      ServiceToken: !ImportValue ensure-slr-service-token
      ServiceTimeout: 321
      AWSServiceNames:
        - !If [Prod, codestar-notifications.amazonaws.com, !Ref AWS::NoValue]
        - ecs.amazonaws.com
  ServiceLinkedRoleAutoscalingWeb14FC483FB:
    Type: Custom::ServiceLinkedRole
    Properties:
      ServiceToken: !ImportValue ensure-slr-service-token
      ServiceTimeout: 320
      AWSServiceName: autoscaling.amazonaws.com
      CustomSuffix: Web-1
  ServiceLinkedRoleAutoscalingDev982F36AA:
    Type: Custom::ServiceLinkedRole
    Properties:
      ServiceToken: !ImportValue ensure-slr-service-token
      ServiceTimeout: 320
      AWSServiceName: autoscaling.amazonaws.com
      CustomSuffix: dev
  ServiceLinkedRoleAutoscalingProdBB78FCB4:
    Type: Custom::ServiceLinkedRole
    Properties:
      ServiceToken: !ImportValue ensure-slr-service-token
      ServiceTimeout: 320
      AWSServiceName: autoscaling.amazonaws.com
      CustomSuffix: prod
  ServiceLinkedRoles: {Type: AWS::SNS::Topic}
  Cluster: {Type: AWS::ECS::Cluster, DependsOn: [ServiceLinkedRolesMore]}
  Rule: {Type: AWS::CodeStarNotifications::NotificationRule, DependsOn: [ServiceLinkedRolesMore], Condition: Prod}
  Key:
    Type: AWS::KMS::Key
    DependsOn: [ServiceLinkedRoleAutoscalingWeb14FC483FB, ServiceLinkedRoleAutoscalingDev982F36AA, ServiceLinkedRoleAutoscalingProdBB78FCB4]
    Properties:
      KeyPolicy:
        Statement:
          - Effect: Allow
            Principal:
              AWS:
                - !Sub arn:aws:iam::${AWS::AccountId}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_Web-1
                - !Sub arn:aws:iam::${AWS::AccountId}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_${Env}
