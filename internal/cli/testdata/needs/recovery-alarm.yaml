Resources:
  Policy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Statement:
          - Effect: Allow
            Action: [ec2:RunInstances, ec2:CreateTags, cloudwatch:DescribeAlarms, cloudwatch:PutMetricAlarm]
            Resource: "*"
