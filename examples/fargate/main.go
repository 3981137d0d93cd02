// This app runs a Fargate service in office hours. It needs the roles of ECS and
// of Application Auto Scaling, and names neither.
package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	scaling "github.com/aws/aws-cdk-go/awscdk/v2/awsapplicationautoscaling"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(nil)
	cdk.EnsureServiceLinkedRoles(app, nil)
	stack := awscdk.NewStack(app, jsii.String("Web"), nil)

	task := awsecs.NewFargateTaskDefinition(stack, jsii.String("Task"), nil)
	task.AddContainer(jsii.String("Web"), &awsecs.ContainerDefinitionOptions{
		Image: awsecs.ContainerImage_FromRegistry(jsii.String("nginx"), nil),
	})
	service := awsecs.NewFargateService(stack, jsii.String("Service"), &awsecs.FargateServiceProps{
		Cluster:           awsecs.NewCluster(stack, jsii.String("Cluster"), nil),
		TaskDefinition:    task,
		MinHealthyPercent: jsii.Number(100),
	})

	tasks := service.AutoScaleTaskCount(&scaling.EnableScalingProps{MaxCapacity: jsii.Number(4)})
	tasks.ScaleOnSchedule(jsii.String("Morning"), &scaling.ScalingSchedule{
		Schedule: scaling.Schedule_Expression(jsii.String("cron(0 8 * * ? *)")), MinCapacity: jsii.Number(2),
	})
	tasks.ScaleOnSchedule(jsii.String("Evening"), &scaling.ScalingSchedule{
		Schedule: scaling.Schedule_Expression(jsii.String("cron(0 18 * * ? *)")), MinCapacity: jsii.Number(1),
	})

	app.Synth(nil)
}
